# GDAL's programs, as a second reader and writer of rasters. It needs tilemap.tcl and a connection `db`.

# A preloaded sanitizer would report GDAL's leaks. Warnings are dropped, and a failure still raises an error.
proc gdal {args} {
    exec env -u LD_PRELOAD GDAL_PAM_ENABLED=NO AAIGRID_DATATYPE=Float64 {*}$args 2>/dev/null
}

proc translated {path args} {
    gdal gdal_translate -q {*}$args $path [scratch translated]
    file_bytes $::SCRATCH/translated
}

# Every value as GDAL reads it, nodata included.
proc gdal_values {path} {
    binary scan [translated $path -of ENVI -ot Float64 -b 1] d* values
    return $values
}

proc gdal_facts {path args} {
    set info [gdal gdalinfo -json $path]
    lmap key $args {db onecolumn {SELECT json_extract(:info, '$.' || :key)}}
}
