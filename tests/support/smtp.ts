import type { AddressInfo } from "node:net";
import { type ParsedMail, simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

/** A real mail server on loopback, which demands a sign-in and keeps what it is given. */
export async function startSmtp() {
  const mails: (ParsedMail & { recipients: string[] })[] = [];
  /** For an address, the codes with which its next mails are refused. */
  const refusals = new Map<string, number[]>();
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _, done) =>
      password === "p@ss word" ? done(null, { user: username }) : done(new Error("Wrong password")),
    onRcptTo({ address }, _, done) {
      const responseCode = refusals.get(address)?.shift();
      done(responseCode ? Object.assign(new Error("Refused"), { responseCode }) : undefined);
    },
    async onData(stream, { envelope }, done) {
      mails.push({ ...(await simpleParser(stream)), recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `smtp://gateway:p%40ss%20word@127.0.0.1:${(server.server.address() as AddressInfo).port}`,
    refusals,
    /** Those to an address that mention `word`, such as a tenant's slug. */
    to: (address: string, word = "") =>
      mails.filter(
        ({ recipients, subject, text }) => recipients.includes(address) && `${subject}${text}`.includes(word),
      ),
    close: () => new Promise<void>((closed) => server.close(closed)),
  };
}

export type Smtp = Awaited<ReturnType<typeof startSmtp>>;
