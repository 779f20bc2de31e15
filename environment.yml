# Versions are declared once, in pyproject.toml. pip holds these packages to them, and adds
# nbgrader and the smaller libraries.
name: workbook
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - ipywidgets
  - jupyterlab
  - matplotlib
  - nbval
  - numpy
  - pandas
  - scikit-learn
  - pip
  - pip:
      - --editable .[test]
