# SPDX-License-Identifier: BSD-3-Clause
repo:
  namespace: ompi_hotfix
