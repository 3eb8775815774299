// Usage: node driver.cjs CHROMIUM
// Runs scripts that drive a browser. Each line of input is a script in base64, which sees `browser`,
// `require` and whatever earlier ones put in globalThis. Each line of output is "ok" or "error", and
// the script's result in base64.
"use strict";

const readline = require("node:readline");
// @ts-expect-error: it is installed in the build folder, where only NODE_PATH finds it.
const { chromium } = require("playwright-core");

const AsyncFunction = Object.getPrototypeOf(async () => {}).constructor;

async function main() {
  const browser = await chromium.launch({ executablePath: process.argv[2] });
  for await (const line of readline.createInterface({ input: process.stdin })) {
    let answer;
    try {
      const script = new AsyncFunction(
        "browser",
        "require",
        Buffer.from(line, "base64").toString(),
      );
      answer = ["ok", String((await script(browser, require)) ?? "")];
    } catch (error) {
      answer = ["error", String(error)];
    }
    console.log(answer[0], Buffer.from(answer[1]).toString("base64"));
  }
  await browser.close();
}

main();
