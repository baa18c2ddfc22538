" RPM's and PyInstaller's files end in .spec too. So a file is mirflow's if it is new, or if it has a line that
" begins as only mirflow's do, and none of RPM's.
function! s:is_mirflow() abort
  let l:start = '^\v(pass|import|option|flags|table|def|fact|state|action|rules|extern|test'
        \ . '|solve|rewrite|transfer|repeat|report|print|let|run|when|stop) '
  return (line('$') == 1 && getline(1) ==# '')
        \ || (search(l:start, 'cnw') && !search('^\(Name:\|%description\|\w\+ = Analysis(\)', 'cnw'))
endfunction

autocmd BufNewFile,BufRead *.spec if s:is_mirflow() | set filetype=mirflow | endif
