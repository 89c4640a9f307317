import type { ClientOptions, RequestOptions, Transport } from "@modelcontextprotocol/client";
import type { Fault } from "@/lib/upstream/faults";
import type { AppAnswer } from "@/lib/upstream/messages";

/** One request on its way. The library's errors do not tell what happened to it, so the channel notes that here. */
export interface Trip {
  readonly write: boolean;
  readonly timeoutMs: number;
  /** `left` is false only when no byte of the request can have been sent. */
  failure?: { left: boolean; fault: Fault; code: string };
  /** An HTTP status other than 2xx, in place of an answer. */
  rejection?: AppAnswer;
}

export type Negotiation = NonNullable<ClientOptions["versionNegotiation"]>["mode"];

/** One connection to a server: an HTTP session, or a child process. */
export interface Channel {
  readonly transport: Transport;
  /** Runs a request of the client as this trip. */
  during<Result>(trip: Trip, request: (options: RequestOptions) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export interface Dialer {
  /** The ways to find out which generation of the protocol the server speaks, in the order to try. */
  readonly negotiations: readonly Negotiation[];
  /** `opening` is the trip of the handshake. */
  dial(opening: Trip): Channel;
}
