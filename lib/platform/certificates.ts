import { proxyFault } from "./proxies";

const NODE_TRUST = "The operator must add that authority's certificate to NODE_EXTRA_CA_CERTS.";

/** What is wrong with a certificate, if that is what an error's code says. `trust` is how to add an authority. */
export function certificateFault(code: string, trust = NODE_TRUST): string | null {
  if (/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code))
    return `Its certificate is from an authority that is not trusted. ${trust}`;
  if (/ALTNAME_INVALID/.test(code))
    return "Its certificate is for another name. Use the host name that the certificate has.";
  return /CERT_(HAS_EXPIRED|NOT_YET_VALID)/.test(code)
    ? "Its certificate is out of date. Renew it, or check this machine's clock."
    : null;
}

/** What to do about a server that could not be reached: `usual`, unless its certificate or the proxy is the cause. */
export function cureFor(code: string, usual: string): string {
  return certificateFault(code) ?? proxyFault(code) ?? usual;
}
