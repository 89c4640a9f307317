import type { Exchange } from "@/tests/support/recorder";
import { type Ledger, write } from "./connect";

/** Ways in which the network and an App get in the way of a write, for `wire.intercept`. */
export const fault = {
  lostRequest: ({ reset }: Exchange) => reset(),
  lostAnswer: ({ forward, reset }: Exchange) => forward().then(reset),
  answer:
    (status: number, headers = {}) =>
    ({ respond }: Exchange) =>
      respond({ status, headers, body: { message: "Not now" } }),
  writeThenAnswer:
    (status: number) =>
    ({ forward, respond }: Exchange) =>
      forward().then(() => respond({ status, body: { message: "Something broke" } })),
};

export const ONE_POST = { method: "POST", times: 1 };
export const ONE_PATCH = { method: "PATCH", times: 1 };

/** A Plan that has ended with an unknown, a stale and a mismatched Step, on accounts 1, 2 and 3. */
export async function troubledPlan({ app, wire, propose, finish }: Ledger) {
  const items = [
    write.charge(1, "Fee for March"),
    write.update(2, { name: "Travel" }),
    write.update(3, { name: "Office supplies" }),
  ];
  const plan = await propose(items, { on_error: "continue" });
  wire.intercept(ONE_POST, fault.writeThenAnswer(502));
  app.edit(2, { name: "Travel and meals" });
  wire.intercept(ONE_PATCH, ({ forward }) => forward().then(() => app.edit(3, { name: "Office sup" })));
  return finish(plan);
}
