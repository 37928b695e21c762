#!/bin/sh
here=$(dirname "$0")
[ -x "$here/validate" ] || "$here/build" || exit 2
exec "$here/validate" "$@"
