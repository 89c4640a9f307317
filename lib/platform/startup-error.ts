/** A reason not to start that the operator can cure. The command prints its message without a stack. */
export class StartupError extends Error {
  override name = "StartupError";
}
