/** The tables whose rows have an id on which other rows hang. */
export type Owner = "turns" | "sessions" | "subjects";

/** All that copying, deletion, erasure and expiry need to know of a table. */
export interface Layout<Column extends string = string> {
  readonly key: readonly Column[];
  /** A row goes with the turn, session or subject whose id is in this column. The column must lead an index. */
  readonly of?: { readonly [Table in Owner]?: Column };
  /** A row goes with the subject that its `app` and `subject` name. The two must lead an index. */
  readonly ofSubjectName?: true;
  /** A column of text that a SQLite file may hold deflated. It is called `json` or `record`, and of type `any`. */
  readonly deflated?: Column & ("json" | "record");
  /** SQLite deletes so many between pauses, ahead of their owner. Without it they go at once, with their owner. */
  readonly rowsAtOnce?: number;
}

/** Typed so that no table can be left out. */
export type Layouts<Rows> = { readonly [Table in keyof Rows]: Layout<keyof Rows[Table] & string> };
