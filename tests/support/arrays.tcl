# Reads the .npy blobs that functions give.

# Gives the type, the shape and the elements. NaN is "NaN", and infinity "Inf".
proc npy {blob} {
    binary scan $blob a8su magic size
    if {$magic ne "\x93NUMPY\x01\x00"} {error "not a .npy blob: $blob"}
    set header [string range $blob 10 $size+9]
    regexp {^\{'descr': '(.*)', 'fortran_order': False, 'shape': \((.*)\), \} *\n$} $header - type shape
    set code [dict get {|b1 cu |u1 cu |i1 c <u2 su <i2 s >i2 S <u4 iu <i4 i >i4 I <u8 wu <i8 w >i8 W
        <f4 r <f8 q >f8 Q} $type]
    binary scan $blob @[expr {$size + 10}]$code* elements
    list $type [string map {, {}} $shape] [regsub -all -- {-?NaN(\(\w*\))?} $elements NaN]
}

# The array that an SQL expression gives, or NULL.
proc array_of {expression} {
    set blob [db onecolumn "SELECT $expression"]
    if {$blob in {{} NULL}} {return NULL}
    npy $blob
}
