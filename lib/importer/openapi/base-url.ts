/** The API's address: the App's, with the document's base path unless it has that already. */
export function baseUrlFor(address: string, documented: string): string {
  const given = address.trim().replace(/\/+$/, "");
  const basePath = documented.replace(/^(https?:)?\/\/[^/]*/i, "");
  const isBare = /^https?:\/\/[^/]+$/i.test(given);
  return isBare && basePath.startsWith("/") && !basePath.includes("{") ? given + basePath : given;
}

/** The API's address as far as it is known: from where the document was served, else from what it says. */
export function likelyBaseUrl(documented: string, documentUrl?: string): string {
  const isWhole = /^https?:\/\/[^{}]+$/i.test(documented);
  // A generated document often names the address at which its author ran the App.
  const isOwnMachine = /^https?:\/\/(localhost|127\.|0\.0\.0\.0)/i.test(documented);
  if (documentUrl && (!isWhole || isOwnMachine)) return baseUrlFor(new URL(documentUrl).origin, documented);
  return isWhole ? documented : "";
}
