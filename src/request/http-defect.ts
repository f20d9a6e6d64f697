import { Defect, type DefectName } from "../core/defect.js";

/** A defect that HTTP has a more exact status for. */
export class HttpDefect extends Defect {
  constructor(
    readonly status: number,
    defect: DefectName,
    detail: string,
    facts?: Defect["facts"],
  ) {
    super(defect, detail, facts);
  }
}
