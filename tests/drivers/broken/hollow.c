/* A library that loads, but is too old to have any function that Gantry needs. */
const int hollow_driver_version = 1;
