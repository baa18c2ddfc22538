// What all of mirflow's pages share. Text from the input only ever becomes text nodes.
"use strict";

const byId = (/** @type {string} */ id) => document.getElementById(id);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {...(Node|string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} className @param {...(Node|string)} children */
const span = (className, ...children) => element("span", { className }, ...children);

/**
 * What mf_put_page_data wrote under that class, in order. The data follows the scripts, so call this after
 * DOMContentLoaded.
 * @param {string} className
 */
const readData = (className) =>
  [...document.querySelectorAll(`script.${className}`)].map((script) => JSON.parse(script.textContent));

// A page keeps what it shows in the fragment of its address, as #name=value&name=value. It should draw itself
// from the address when it loads and at each popstate event, and give its controls autocomplete="off", so that
// the browser does not put old values back into them.

/** @typedef {Record<string, string>} Address */

/** @returns {Address} */
const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Empty values are left out. @param {Address} address */
const fragmentOf = (address) => `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;

/** With `isStep`, the browser's Back returns to the address before. @param {Address} address */
function writeAddress(address, isStep = true) {
  if (fragmentOf(address) !== fragmentOf(readAddress()))
    history[isStep ? "pushState" : "replaceState"](null, "", fragmentOf(address));
}
