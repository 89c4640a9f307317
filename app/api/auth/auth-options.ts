import type { AuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { CLIENT_ADDRESS_HEADER, consoleBridge } from "@/lib/platform/console-bridge";

/** Built for each request, because there is no gateway while Next builds. */
export function authOptions(): AuthOptions {
  const bridge = consoleBridge();
  const secure = bridge.publicUrl.startsWith("https:");
  return {
    secret: bridge.session.key,
    session: { strategy: "jwt", maxAge: bridge.session.seconds },
    useSecureCookies: secure,
    cookies: {
      sessionToken: { name: bridge.session.cookie, options: { httpOnly: true, sameSite: "lax", path: "/", secure } },
    },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        async authorize(credentials, request) {
          const address = String(request.headers?.[CLIENT_ADDRESS_HEADER]);
          const outcome = await bridge.signIn({ email: credentials?.email, password: credentials?.password, address });
          // next-auth hands the message to the form.
          if ("error" in outcome) throw new Error(outcome.error);
          return { id: outcome.sid };
        },
      }),
    ],
    // The cookie only names a session. Who that is, and what they may do, is looked up on each request.
    callbacks: { jwt: ({ token, user }) => ({ sid: user ? user.id : token.sid }) },
    events: {
      async signOut({ token }) {
        if (typeof token?.sid === "string") await bridge.signOut(token.sid);
      },
    },
  };
}
