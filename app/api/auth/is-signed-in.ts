import { cookies } from "next/headers";
import { decode } from "next-auth/jwt";
import { consoleBridge } from "@/lib/platform/console-bridge";

/** For server components, which only choose where to send the browser. They render no data. */
export async function isSignedIn(): Promise<boolean> {
  const jar = await cookies();
  const bridge = consoleBridge();
  const token = await decode({ token: jar.get(bridge.session.cookie)?.value, secret: bridge.session.key }).catch(
    () => null,
  );
  return typeof token?.sid === "string" && bridge.hasSession(token.sid);
}
