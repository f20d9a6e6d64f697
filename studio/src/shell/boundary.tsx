import { Component, type ReactNode } from "react";
import { problemOf } from "../api/http.js";
import { ProblemNote } from "../ui/problem-note.js";

interface Props {
  place: string;
  children: ReactNode;
}

/** Shows a view's failure in place of a blank page, until the address changes. */
export class Boundary extends Component<Props, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override componentDidUpdate(before: Props): void {
    if (this.state.error && before.place !== this.props.place) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    return this.state.error ? <ProblemNote problem={problemOf(this.state.error)} /> : this.props.children;
  }
}
