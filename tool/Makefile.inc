bin_PROGRAMS += ompi-hotfix
ompi_hotfix_LDADD = libcatalogue.la
# The tool finds its files relative to itself, so an installed tree can be moved.
ompi_hotfix_CPPFLAGS = $(AM_CPPFLAGS) \
    -DPLUGINS_FROM_BIN="\"`realpath -ms --relative-to='$(bindir)' '$(plugindir)'`\"" \
    -DREPRODUCERS_FROM_BIN="\"`realpath -ms --relative-to='$(bindir)' '$(reproducerdir)'`\""
ompi_hotfix_SOURCES = \
    tool/capture.c tool/capture.h \
    tool/commands.h \
    tool/main.c \
    tool/own_files.c tool/own_files.h \
    tool/run.c \
    tool/support.c tool/support.h
