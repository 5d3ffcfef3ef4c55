// The package's main entry registers a `require` extension, which a bundle does not have.
declare module "handlebars/dist/cjs/handlebars.js" {
  import Handlebars from "handlebars";
  export default Handlebars;
}

// The package declares this one only without its extension, which Node needs.
declare module "handlebars/runtime.js" {
  import Handlebars from "handlebars";
  export default Handlebars;
}
