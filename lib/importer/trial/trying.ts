import type { Resource } from "@/lib/contract/catalog";
import { loadContract } from "@/lib/contract/compile/compile";
import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { applyCorrections, type Correction, type Edit } from "@/lib/importer/correction";
import { choose } from "@/lib/importer/select";
import { Problem } from "@/lib/platform/errors";

/** One Resource as it is tried against its App. It takes on each correction at once, so that later checks build on it. */
export class Trying {
  readonly corrections: Correction[] = [];
  /** What is wrong, where no correction could be found for it. */
  warning: string | null = null;
  /** As the whole Contract declared it, with its references to Resources that are not being tried. */
  readonly given: DeclaredResource;
  resource: Resource;
  contract: Contract;

  constructor(contract: Contract, key: string) {
    this.contract = choose(contract, [key]);
    this.given = contract.resources?.find((each) => each.key === key) ?? { key };
    this.resource = this.#build(key);
  }

  get declared(): DeclaredResource {
    return this.contract.resources?.find(({ key }) => key === this.resource.key) ?? { key: this.resource.key };
  }

  correct(message: string, ...edits: Edit[]): void {
    const correction = { resource: this.resource.key, message, edits };
    this.corrections.push(correction);
    this.contract = applyCorrections(this.contract, [correction]);
    this.resource = this.#build(this.resource.key);
  }

  #build(key: string): Resource {
    const resource = loadContract(this.contract).resources.get(key);
    if (!resource) throw new Problem("unsupported_operation", "It is left out of the catalog, so it cannot be read.");
    return resource;
  }
}
