#!/bin/sh
cd "$(dirname "$0")" && exec c++ -O2 -o validate validate.cpp
