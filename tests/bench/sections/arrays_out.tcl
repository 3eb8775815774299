# Whole answers as arrays, from an array of costs, with the result in hand in Python or Node.js.

proc in_python {side {world noise}} {
    list world $world count 2 \
        program [list $::PYTHON [file join $::HERE arrays_out.py] $::EXTENSION $side]
}

proc in_node {side} {
    set folder [file join $::BUILD packages bench]
    if {![file exists $folder/node_modules/libsql]} {
        if {[auto_execok npm] eq ""} {throw SKIPPED "needs Node.js and npm"}
        file mkdir $folder
        exec npm install --prefix $folder --ignore-scripts --no-audit --no-fund libsql@0.5 2>@1
    }
    list world noise count 2 program [list env NODE_PATH=$folder/node_modules node \
        [file join $::HERE arrays_out.cjs] $::EXTENSION $side]
}

foreach {host into} {in_python NumPy in_node "a typed array"} {
    foreach {peer side} [list SciPy [in_python scipy-field] \
        scikit-image {world noise peer skimage-field count 2} \
        libtcod [libtcod noise 4 libtcod field count 2]] {
        set name "a field of noise into $into"
        line $name {faster $name 10 [$host field] $peer $side}
    }
    set name "the regions of noise into $into"
    line $name {faster $name 1 [$host regions] ndimage.label [in_python scipy-label]}
}
faster "the regions of Berlin into NumPy" 1 [in_python regions Berlin_0_1024] \
    ndimage.label [in_python scipy-label Berlin_0_1024]
