repo:
  namespace: ompi_hotfix
