" Highlighting for mirflow's specs.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,@-@

syntax keyword mirflowDeclaration pass import option flags table def fact state action rules extern
syntax keyword mirflowStep solve transfer rewrite backward repeat while report print run when stop must
syntax keyword mirflowControl if then else let in with for as within until
syntax keyword mirflowOperator and or not is has
syntax keyword mirflowAction before after at erase replace by move to set keep
syntax keyword mirflowQuantifier any all count sum min max argmin argmax first last only join each
syntax keyword mirflowType func block inst operand reg bool int string opcode class subreg cc lanes place value
syntax keyword mirflowType flat bits interval key access
syntax keyword mirflowConstant true false none many all_lanes

syntax match mirflowMember '\.\h\w*'
syntax match mirflowLabel '\(^\s\+\|\<must\s\+\)\@20<=\h\w*\ze\s*:\s'
syntax match mirflowOpcode '\<\u\([A-Z0-9]\+\|[A-Z0-9]*\(_[A-Za-z0-9@]\+\)\+\)\>'
syntax match mirflowRegister '\$\w\+@\='
syntax match mirflowNumber '\<\(0x\x\+\|\d\+\)\>'
syntax match mirflowArrow '=>\|+='
syntax match mirflowComment '#.*' contains=@Spell
syntax region mirflowHole matchgroup=mirflowBrace start='{' end='}' contained contains=TOP,mirflowLabel,mirflowTest
syntax region mirflowMir matchgroup=mirflowBrace start='`' end='`'
      \ contains=mirflowHole,mirflowOpcode,mirflowRegister,mirflowNumber,mirflowComment
syntax match mirflowEscape '\\.' contained
syntax region mirflowString start='"' skip='\\.' end='"' oneline contains=mirflowHole,mirflowEscape

" A test holds plain MIR, and ends at the brace that is indented as its first line is.
syntax region mirflowTest matchgroup=mirflowDeclaration start='^\z(\s*\)test\ze\s*"'
      \ matchgroup=NONE end='^\z1}'
      \ contains=mirflowString,mirflowOpcode,mirflowRegister,mirflowNumber,mirflowComment,@mirflowInTest
syntax cluster mirflowInTest contains=mirflowVirtual,mirflowRemark,mirflowRemoved,mirflowAdded,mirflowReport
syntax match mirflowVirtual '%[[:alnum:]_.]\+' contained
syntax match mirflowRemark ';.*' contained contains=@Spell
syntax match mirflowRemoved '^\s*-\ze\s' contained
syntax match mirflowAdded '^\s*+\ze\s' contained
syntax match mirflowReport '^\s*!.*' contained
syntax sync fromstart

highlight default link mirflowDeclaration Structure
highlight default link mirflowStep Statement
highlight default link mirflowControl Conditional
highlight default link mirflowOperator Operator
highlight default link mirflowArrow Operator
highlight default link mirflowAction Keyword
highlight default link mirflowQuantifier Function
highlight default link mirflowType Type
highlight default link mirflowConstant Constant
highlight default link mirflowLabel Label
highlight default link mirflowOpcode PreProc
highlight default link mirflowRegister Identifier
highlight default link mirflowNumber Number
highlight default link mirflowComment Comment
highlight default link mirflowBrace Delimiter
highlight default link mirflowString String
highlight default link mirflowEscape SpecialChar
highlight default link mirflowVirtual mirflowRegister
highlight default link mirflowRemark mirflowComment
highlight default link mirflowRemoved DiffDelete
highlight default link mirflowAdded DiffAdd
highlight default link mirflowReport WarningMsg

let b:current_syntax = 'mirflow'
