// Makes V8 compile many functions, and runs each for a moment. Usage: node functions.js COUNT
let sum = 0;

for (let number = 0; number < Number(process.argv[2]); number++) {
  const loop = `for (let i = 0; i < 100000; i++) x = (x * ${number + 3} + i) | 0; return x;`;
  sum += eval(`(function step${number}(x) { ${loop} })`)(sum | 0);
}
console.log(sum);
