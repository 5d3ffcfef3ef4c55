// The package's main entry registers a `require` extension, which a bundle does not have.
declare module "handlebars/dist/cjs/handlebars.js" {
  import Handlebars from "handlebars";
  export default Handlebars;
}
