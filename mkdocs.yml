site_name: clew
site_description: A backtracking engine for Python
theme: readthedocs
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            heading_level: 3
            show_source: false
            filters: ["!^_"]
            extensions: [scripts/mkdocs_fences.py]
markdown_extensions: [tables, fenced_code]
validation:
  links:
    not_found: info # links to the source, which the tests follow in the checkout

nav:
  - index.md
  - tutorial.md
  - Get started:
      - installing.md
      - recursion.md
      - problems.md
      - mistakes.md
      - options.md
      - cli.md
      - files.md
  - Ask more of a problem:
      - tallies.md
      - questions.md
      - best.md
      - routes.md
      - sampling.md
  - Run a long search:
      - estimates.md
      - progress.md
      - long-runs.md
      - fingerprints.md
      - clusters.md
  - Make a search faster:
      - compiling.md
      - speed.md
      - methods.md
  - Models: [constraints.md, exact-cover.md, frontier.md]
  - Teaching: [teaching.md, explorer.md, playground.md, pictures.md]
  - Puzzles:
      - puzzles/change.md
      - puzzles/color.md
      - puzzles/cover.md
      - puzzles/cycles.md
      - puzzles/lock.md
      - puzzles/magic.md
      - puzzles/maze.md
      - puzzles/polyomino.md
      - puzzles/queens.md
      - puzzles/sudoku.md
      - puzzles/tiles.md
      - puzzles/tour.md
      - puzzles/unscramble.md
  - reference.md
  - performance.md
  - Inside: [architecture.md, compiler.md, checkpoint-format.md]
