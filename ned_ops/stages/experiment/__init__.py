"""The stages of an experiment. They read a release, and never write one."""
