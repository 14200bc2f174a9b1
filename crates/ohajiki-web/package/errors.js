/** A scene or an argument is wrong. */
export class InputError extends Error {
  name = "InputError";
}

/** The run cannot go on. */
export class SimulationError extends Error {
  name = "SimulationError";
}
