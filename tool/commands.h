/* The tool's verbs. Each gets the arguments from its own name on, and returns the exit status. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

int command_run(int argc, char **argv);

#endif
