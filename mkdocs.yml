site_name: puretree
site_description: Decision trees for research on split criteria
use_directory_urls: false  # so that the built site also works from the file system
watch: [README.md, CHANGELOG.md, puretree]

nav:
  - Home: index.md
  - Getting started:
      - tutorial.md
      - glossary.md
      - parameters.md
  - User guide:
      - data.md
      - growing.md
      - algorithms.md
      - trees.md
      - visualisation.md
      - saved-trees.md
      - scikit-learn.md
      - command.md
  - Research on criteria:
      - criteria.md
      - write-a-criterion.md
      - study.md
  - Reference:
      - api.md
      - errors.md
      - speed.md
      - reproductions.md
      - proofs.md
  - Project:
      - contributing.md
      - changelog.md
      - Licence: licence.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # no requests to a font server
  features: [navigation.sections, toc.follow]

extra_css: [site.css]

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

hooks:
  - .ci/mkdocs_hooks.py

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [.ci/griffe_extension.py]
            docstring_style: google
            docstring_section_style: list
            docstring_options:
              returns_named_value: false
              returns_multiple_items: false
            filters:
              - "!^_"
              # These have no underscore because other packages of the library use them.
              - "!^(arrays|compute_once|from_arrays|has_nodes|replace_arrays)$"  # of a tree
              - "!^(adapter|declarations|evaluate_.*|get_statistics)$"  # of a criterion
              - "!^(add_prefix|compute_split_information)$"
            heading_level: 3
            inherited_members: true
            line_length: 100
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_overloads: false
            show_root_heading: true
            show_source: false
