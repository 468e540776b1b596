cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C)

find_package(FieldTensor 1.0 REQUIRED)
add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE FieldTensor::fieldtensor)
