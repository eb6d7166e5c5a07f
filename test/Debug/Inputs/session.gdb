set breakpoint pending on
break rotate.cl:8 if weft_global_id[0] == 3
break rotate.cl:17 if weft_global_id[0] == 10
break rotate.cl:20 if weft_group_id[0] == 1 && weft_local_id[0] == 5
run
print product
backtrace 2
continue
print l
print mine
continue
print weft_global_id
print l
print mine
print next
print pair
print record
print factor
print tile
continue
