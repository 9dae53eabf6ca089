name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, since Ubuntu's chromium is a snap.
    container:
      image: rust:1.95-bookworm
      # Reaps the processes that the tests kill.
      options: --init
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run

  # The tests include the signature, and the stored runs, which must give the same bytes here.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      # The tests compare text with files of the repository, line ends included.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo test --locked --no-fail-fast
