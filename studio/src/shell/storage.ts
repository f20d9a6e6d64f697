/** A browser may forbid storage or have none left. Studio then works on, and forgets. */
function storage(open: () => Storage) {
  return {
    read(name: string): string | undefined {
      try {
        return open().getItem(`mullion.${name}`) ?? undefined;
      } catch {
        return undefined;
      }
    },
    clear(): void {
      try {
        for (const name of Object.keys(open())) if (name.startsWith("mullion.")) open().removeItem(name);
      } catch {
        // Nothing was stored.
      }
    },
    write(name: string, value: string | undefined): void {
      try {
        if (value === undefined) open().removeItem(`mullion.${name}`);
        else open().setItem(`mullion.${name}`, value);
      } catch {
        // Nothing depends on it.
      }
    },
  };
}

/** Gone when the tab closes: for the key, and for anything a person typed. */
export const tabStorage = storage(() => sessionStorage);
export const browserStorage = storage(() => localStorage);
