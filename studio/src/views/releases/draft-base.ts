import { browserStorage } from "../../shell/storage.js";

// A version is only its content, so the server does not know what a draft set out from. Links carry it as
// `base`, and this browser notes it for when the draft is reached from the list of versions.

export const baseOf = (draft: string): string | undefined => browserStorage.read(`base.${draft}`);

export const noteBase = (draft: string, base: string | undefined): void =>
  browserStorage.write(`base.${draft}`, base);
