export function isPostgresUrl(db: string): boolean {
  return /^postgres(ql)?:\/\//i.test(db);
}

/** A store's name for messages: a URL loses its password and its options. */
export function describeStore(db: string): string {
  if (!db.includes("://")) return db;
  if (!URL.canParse(db)) return `${db.slice(0, db.indexOf("://"))}://…`;
  const { protocol, host, pathname } = new URL(db);
  return `${protocol}//${host}${pathname}`;
}
