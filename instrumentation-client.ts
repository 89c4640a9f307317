// Next runs this in the browser before any page's code.
import "@/components/shell/without-eval";
