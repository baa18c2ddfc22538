" RPM's spec files end in .spec too, so a line must begin as only mirflow's do.
autocmd BufRead *.spec if search('^\(pass\|import\|solve\|rewrite\|def\|table\)\>', 'cnw') | set filetype=mirflow | endif
