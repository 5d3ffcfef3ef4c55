/** The `reportingComponent` of the Events in which a hook leaves its verdict. */
export const verdictSource = "finalizer-guard";

/** On such an Event: `NAMESPACE/NAME` of the release, whose hook may run in another namespace. */
export const verdictOfAnnotation = "finalizer-guard/verdict-of";
