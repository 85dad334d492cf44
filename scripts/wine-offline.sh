#!/usr/bin/env bash
# Runs a Windows program under Wine with loopback as its only network.
# shellcheck disable=SC2016 # The inner shell expands these.
exec unshare -n bash -c 'ip link set lo up; wine "$@"; status=$?; wineserver -k; exit $status' wine "$@"
