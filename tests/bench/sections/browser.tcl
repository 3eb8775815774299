# The npm package's WebAssembly in Chromium, with every row fetched.

source [file join $::ROOT tests support browser.tcl]

proc in_browser {finder} {
    list world noise512 count 40 program [list env NODE_PATH=$::BROWSER_MODULES node \
        [file join $::HERE browser.cjs] {*}[auto_execok [environment CHROMIUM chromium]] \
        [file join $::BUILD wasm wasm.mjs] $finder]
}

faster "a path on 512 x 512 of noise" 10 [in_browser astar] easystar.js [in_browser easystar] \
    totals differ
faster "the same with one cost" 10 [in_browser astar_one_cost] PathFinding.js [in_browser pathfinding]
faster "the same, leaving out the copy of its grid" - [in_browser astar_one_cost] PathFinding.js \
    [in_browser pathfinding_search_alone]
slower "a path on 512 x 512 of noise" 2.5 [in_browser astar] "native baseline" \
    [path noise512 {} vectors baseline]

# The playground, by its own measures: from a request to its answer drawn and listed.
proc playground {name limit script} {
    line $name {
        side::stop_all
        browser_start
        try {
            set milliseconds [playwright "
                const page = await browser.newPage({ viewport: { width: 1360, height: 760 } });
                await page.goto('file://[file join $::BUILD playground.html]');
                const measures = () => page.evaluate(() => performance.getEntriesByName('answer').map((m) => m.toJSON()));
                const answers = (count) => page.waitForFunction((n) => performance.getEntriesByName('answer').length >= n, count);
                await answers(1);
                $script"]
        } finally browser_stop
        print $name [shown_time [expr {$milliseconds / 1000.0}]] {} {} {} [verdict $milliseconds <= $limit]
    }
}

playground "the playground's first path" 1000 {
    const [first] = await measures();
    return first.startTime + first.duration;
}
playground "a drag on 512 x 512 of terrain, at the median" 16 {
    await page.selectOption("#level", { index: 1 });
    await answers(2);
    const box = await page.locator("#map").boundingBox();
    const at = (cell) => box.height * (cell + 0.7) / 512.4;
    const [x, y] = /(\d+),(\d+)\)/.exec(await page.inputValue("#sql")).slice(1).map(Number).map(at);
    const left = box.x + (box.width - box.height) / 2;
    await page.mouse.move(left + x, box.y + y);
    await page.mouse.down();
    for (let step = 1; step <= 60; step++) {
        await page.mouse.move(left + x - 2 * step, box.y + y + step / 3);
        await page.waitForTimeout(20);
    }
    const times = (await measures()).slice(2).map((m) => m.duration).sort((a, b) => a - b);
    if (times.length < 20) throw new Error("the goal was not dragged");
    return times[times.length >> 1];
}
