// The C++ side of python_frame.py. For each time that it reads, it draws that frame and prints the seconds
// taken.

#include <chrono>
#include <iostream>
#include <oriel/files.hpp>

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const oriel::Size size{.width = std::stoi(argv[2]), .height = std::stoi(argv[3])};
  oriel::Scene scene =
      oriel::prepare(oriel::load(argv[1]).value(), {.size = size, .backend = oriel::Backend::cpu}).value();
  oriel::Image<oriel::Rgba8> frame(size);
  for (double time_s = 0; std::cin >> time_s;) {
    const auto began = std::chrono::steady_clock::now();
    if (!scene.render(time_s, frame)) return 1;
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() << '\n';
  }
}
