// These mostly wait for the cluster to come to rest. In one file they wait side by side, the longest first.
import "./learn.ts";
import "./footprint.ts";
import "./examples.ts";
