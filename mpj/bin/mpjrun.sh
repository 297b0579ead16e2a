#!/bin/sh
# Runs a program in the mpiJava API, with MPJ Express's options. See mpjrun.sh --help.
trap '' USR1 USR2 # They are for the ranks, of which there are none yet.
verba_script=$(readlink -f -- "$0" 2>/dev/null) || verba_script=$(CDPATH='' cd -P -- "${0%/*}" && pwd)/${0##*/}
verba_script=${verba_script%/*/*/*}/bin/mpiexec
# shellcheck source=bin/common.sh
. "${verba_script%/*}/common.sh"
verba_exec dev.verba.launcher.Mpjrun mpjrun "$@"
