#!/bin/sh
# usage: neovim.sh EDITORS-FOLDER
# Runs neovim.lua in Neovim without a screen, in a new folder, with the mirflow on the PATH.
set -eu
script=$(realpath "$(dirname "$0")")/neovim.lua
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME="$scratch" XDG_STATE_HOME="$scratch" XDG_DATA_HOME="$scratch"
nvim --headless --clean -n --cmd "set runtimepath^=$1/vim" -S "$script" </dev/null
