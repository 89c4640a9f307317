import { Socket } from "node:net";

/**
 * The App's address in a release's database. It is sealed into the secret and hashed into the keys of records, so it
 * stays as stored, and connections to it are forwarded. No system hands out this port as a free one.
 */
export const STORED_APP_URL = "http://127.0.0.1:2";

/** Sends this process's connections to the stored address to the port of `url`, until the result is called. */
export function forwardAppTo(url: string): () => void {
  const [from, to] = [new URL(STORED_APP_URL).port, new URL(url).port];
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (...args) {
    // `net.connect` passes its arguments on as one list.
    const [options] = args.flat();
    if (String(options?.port) === from) options.port = to;
    return connect.apply(this, args);
  };
  return () => {
    Socket.prototype.connect = connect;
  };
}

// A release's server loads this file ahead of its own code.
if (process.env.FORWARD_APP_TO) forwardAppTo(process.env.FORWARD_APP_TO);
