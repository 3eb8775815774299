# As much of dqlite's wire protocol as the test needs. Messages are made of 8-byte words.

namespace eval dqlite {
    variable REQUESTS {leader 0 open 3 exec 8 query 9 add 12 assign 13}

    proc text {string} {
        set bytes [encoding convertto utf-8 $string]
        binary format a[expr {([string length $bytes] / 8 + 1) * 8}] $bytes
    }

    proc word {number} {
        binary format w $number
    }

    # Removes a string from the front of the variable's bytes.
    proc take_text {name} {
        upvar $name bytes
        set length [string first \0 $bytes]
        set string [encoding convertfrom utf-8 [string range $bytes 0 $length-1]]
        set bytes [string range $bytes [expr {($length / 8 + 1) * 8}] end]
        return $string
    }

    proc connect {port} {
        set channel [socket 127.0.0.1 $port]
        fconfigure $channel -translation binary -buffering none
        puts -nonewline $channel [word 1]
        return $channel
    }

    # Returns the body of the response. One of type 0 is a failure: a code, then a message.
    # If a query fails as it runs, dqlite 1.11 leaves the names of its columns before those.
    proc request {channel name args} {
        variable REQUESTS
        set body [join $args ""]
        set words [expr {[string length $body] / 8}]
        puts -nonewline $channel [binary format icx3 $words [dict get $REQUESTS $name]]$body
        if {[binary scan [read $channel 8] ic words type] != 2} {
            error "the node closed the connection"
        }
        set body [read $channel [expr {$words * 8}]]
        if {$type == 0} {
            error [string map {\0 ""} [string range $body 8 end]]
        }
        return $body
    }

    # The port of the leader, as one node sees it; empty during an election.
    proc leader {port} {
        set channel [connect $port]
        set body [string range [request $channel leader [word 0]] 8 end]
        close $channel
        lindex [split [take_text body] :] 1
    }

    proc add_voter {channel id port} {
        request $channel add [word $id] [text 127.0.0.1:$port]
        request $channel assign [word $id] [word 0]
    }

    # A connection has one database, whose number is 0.
    proc open_database {port} {
        set channel [connect $port]
        request $channel open [text map] [word 0] [text ""]
        return $channel
    }

    proc execute {channel sql} {
        request $channel exec [word 0] [text $sql]
    }

    # The value of a query that gives one text. Before it come the number of columns, the column's
    # name and a word of types.
    proc query_text {channel sql} {
        set body [string range [request $channel query [word 0] [text $sql]] 8 end]
        take_text body
        set body [string range $body 8 end]
        take_text body
    }
}
