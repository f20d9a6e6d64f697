import pg from "pg";
import { unavailable } from "../sql/database.js";

const UNREACHED = "cannot be reached";
const REFUSED = "refused the connection";

/** By a driver's error code or message, or by SQLSTATE: what callers are told, and what the operator can do. */
const OUTAGES: readonly (readonly [RegExp, string, string?])[] = [
  [
    /^ERR_TLS_CERT_ALTNAME/,
    "has a certificate for another host",
    "Use the host name that its certificate has.",
  ],
  [/^CERT_HAS_EXPIRED/, "has a certificate that has expired", "Renew the server's certificate."],
  [
    /^(DEPTH_ZERO_)?SELF_SIGNED_CERT|^UNABLE_TO_(VERIFY|GET_ISSUER)/,
    "has a certificate that is not trusted",
    "Add sslrootcert=FILE to the URL, with the certificate of its authority. sslmode=no-verify encrypts without checking.",
  ],
  [/does not support SSL/, REFUSED, "Turn on ssl in the server, or take sslmode out of the URL."],
  [
    /^28000 .*(no encryption|SSL off)/,
    REFUSED,
    "Add sslmode=verify-full to the URL, or allow this host in pg_hba.conf.",
  ],
  [/^28|SASL|^08P01 .*authentication/, REFUSED, "Check the user, and the password in the URL or PGPASSWORD."],
  [/^3D000|^08P01 no such database/, REFUSED, "Create the database, or correct its name in the URL."],
  [/^ENOENT/, UNREACHED, "Check the paths in the URL."],
  [/^(ENOTFOUND|EAI_AGAIN)/, UNREACHED, "Check the host's name in the URL."],
  [/^ECONNREFUSED/, UNREACHED, "Check that PostgreSQL is running, and the host and port in the URL."],
  [
    /^(ETIMEDOUT|E(HOST|NET)UNREACH)|connection timeout/,
    UNREACHED,
    "Check the host and port in the URL, and any firewall.",
  ],
  [/^53100/, "is out of disk space"],
  [/^53/, "is out of connections or memory"],
  [/^(55P03|40)/, "is locked by another transaction"],
  [/^57014/, "took too long to answer"],
  [/^25006/, "is read-only at present"],
  [/^(08|57|58|25P03|55000)/, UNREACHED],
];

/** For what the driver throws. An outage becomes its defect; any other error is a fault in the code. */
export function explain(error: unknown): Error {
  const { code = "", message } = error as { code?: string; message: string };
  // Only the code of a query's error is matched: its message may quote a user's text.
  const isOfQuery = error instanceof pg.DatabaseError && error.severity !== "FATAL";
  const [, reason, fix] =
    OUTAGES.find(([pattern]) => pattern.test(isOfQuery ? code : `${code} ${message}`)) ?? [];
  // The server's own error quotes rows in its detail, which must stay out of logs. A refused connection to a
  // name with several addresses has no message.
  const bare = Object.assign(new Error(fix ? `${message || code}. ${fix}` : message || code), { code });
  return reason || !(error instanceof pg.DatabaseError) ? unavailable(reason ?? UNREACHED, bare) : bare;
}

/** The server rolled the transaction back to let another through, so it is safe to run again. */
export function lostRace(error: unknown): boolean {
  const code = error instanceof Error ? (error.cause as { code?: string } | undefined)?.code : undefined;
  return code === "40P01" || code === "40001";
}
