// Vulkan runs the SPIR-V that is installed, under the validation layer, which must stay silent.
#include "pose_device.h"

#include "support/support.h"

#include <vulkan/vulkan.h>

#define CHECK(call) assert_int_equal(call, VK_SUCCESS)

enum { SETS = 3, UNIFORMS = BUFFER_COUNT, UNIFORM_STRIDE = 256 };

static VkInstance instance;
static VkDebugUtilsMessengerEXT messenger;
static VkPhysicalDevice physical;
static VkDevice device;
static uint32_t family;
static VkDescriptorSetLayout set_layouts[SETS];
static VkPipelineLayout layout;
static VkPipeline pipeline;
static int complaints;

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT type,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity;
    (void)type;
    (void)user;
    fprintf(stderr, "%s\n", data->pMessage);
    complaints++;
    return VK_FALSE;
}

static bool create_instance(void) {
    const char *const layer = "VK_LAYER_KHRONOS_validation";
    const char *const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .enabledLayerCount = 1,
                                       .ppEnabledLayerNames = &layer, .enabledExtensionCount = 1,
                                       .ppEnabledExtensionNames = &extension};
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
        return false;
    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = complain};
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT");
    return create(instance, &listener, NULL, &messenger) == VK_SUCCESS;
}

static bool create_device(void) {
    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0)
        return false;
    VkQueueFamilyProperties families[16];
    count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
                                           .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue};
    return vkCreateDevice(physical, &info, NULL, &device) == VK_SUCCESS;
}

static VkDescriptorType type_of(uint32_t buffer) {
    return buffer == UNIFORMS ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

// Each set has two of the buffers, in order, but the last has only the uniforms.
static void create_layout(void) {
    for (uint32_t set = 0; set < SETS; set++) {
        const VkDescriptorSetLayoutBinding bindings[] = {{0, type_of(2 * set), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
                                                         {1, type_of(2 * set), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
        const VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                      .bindingCount = 2 * set == UNIFORMS ? 1 : 2,
                                                      .pBindings = bindings};
        CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &set_layouts[set]));
    }
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = SETS,
                                             .pSetLayouts = set_layouts};
    CHECK(vkCreatePipelineLayout(device, &info, NULL, &layout));
}

const char *device_open(void) {
    static uint32_t code[1 << 16];
    if (!create_instance() || !create_device())
        return "there is no Vulkan driver, or no validation layer";
    FILE *file = fopen(SINEW_POSES_SPIRV, "rb");
    size_t size = file ? fread(code, 1, sizeof code, file) : 0;
    if (!file || fclose(file) != 0)
        return "the shader cannot be read";
    create_layout();
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
                                        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
    const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                             .pCode = code};
    CHECK(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    return NULL;
}

void device_close(void) {
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    for (int set = 0; set < SETS; set++)
        vkDestroyDescriptorSetLayout(device, set_layouts[set], NULL);
    vkDestroyDevice(device, NULL);
    ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(
        instance, messenger, NULL);
    vkDestroyInstance(instance, NULL);
}

typedef struct mapped_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *bytes;
} mapped_buffer;

static mapped_buffer create_buffer(size_t size, VkBufferUsageFlags usage) {
    const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    mapped_buffer made;
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    CHECK(vkCreateBuffer(device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1) ||
           (kinds.memoryTypes[memory.memoryTypeIndex].propertyFlags & wanted) != wanted)
        memory.memoryTypeIndex++;
    CHECK(vkAllocateMemory(device, &memory, NULL, &made.memory));
    CHECK(vkBindBufferMemory(device, made.buffer, made.memory, 0));
    CHECK(vkMapMemory(device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.bytes));
    return made;
}

static void record_dispatch(VkCommandBuffer commands, VkDescriptorPool pool, const mapped_buffer *buffers,
                            const snw_gpu_dispatch *dispatch, size_t uniforms_at) {
    VkDescriptorSet sets[SETS];
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                              .descriptorSetCount = SETS, .pSetLayouts = set_layouts};
    CHECK(vkAllocateDescriptorSets(device, &info, sets));
    memcpy((char *)buffers[UNIFORMS].bytes + uniforms_at, dispatch->uniforms, sizeof dispatch->uniforms);
    const snw_gpu_window windows[] = {{0, VK_WHOLE_SIZE},
                                      dispatch->programs,
                                      dispatch->joints,
                                      dispatch->channels,
                                      {uniforms_at, sizeof dispatch->uniforms}};
    for (uint32_t i = 0; i <= UNIFORMS; i++) {
        const VkDescriptorBufferInfo window = {buffers[i].buffer, windows[i].offset, windows[i].size};
        const VkWriteDescriptorSet write = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = sets[i / 2], .dstBinding = i % 2, .descriptorCount = 1,
            .descriptorType = type_of(i),           .pBufferInfo = &window};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, SETS, sets, 0, NULL);
    vkCmdDispatch(commands, dispatch->group_count, 1, 1);
}

static void submit_frame(const snw_gpu_frame *frame, const mapped_buffer *buffers) {
    uint32_t room = (uint32_t)frame->dispatch_count + 1;
    const VkDescriptorPoolSize sizes[] = {{type_of(0), BUFFER_COUNT * room}, {type_of(UNIFORMS), room}};
    const VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = SETS * room,
                                                  .poolSizeCount = COUNT(sizes), .pPoolSizes = sizes};
    const VkCommandPoolCreateInfo command_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                  .queueFamilyIndex = family};
    VkDescriptorPool pool;
    VkCommandBufferAllocateInfo wanted = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    VkCommandBuffer commands;
    CHECK(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    CHECK(vkCreateCommandPool(device, &command_info, NULL, &wanted.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &wanted, &commands));

    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(commands, &begin));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    for (int32_t d = 0; d < frame->dispatch_count; d++)
        record_dispatch(commands, pool, buffers, &frame->dispatches[d], (size_t)d * UNIFORM_STRIDE);
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));

    VkQueue queue;
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    vkGetDeviceQueue(device, family, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(device, wanted.commandPool, NULL);
    vkDestroyDescriptorPool(device, pool, NULL);
}

void device_run(const snw_gpu_frame *frame, const host_buffer buffers[BUFFER_COUNT]) {
    mapped_buffer mapped[BUFFER_COUNT + 1];
    for (int i = 0; i < BUFFER_COUNT; i++) {
        mapped[i] = create_buffer(buffers[i].size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
        memcpy(mapped[i].bytes, buffers[i].bytes, buffers[i].size);
    }
    mapped[UNIFORMS] =
        create_buffer((size_t)(frame->dispatch_count + 1) * UNIFORM_STRIDE, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    submit_frame(frame, mapped);
    for (int i = BUFFER_JOINTS; i < BUFFER_COUNT; i++)
        memcpy(buffers[i].bytes, mapped[i].bytes, buffers[i].size);
    for (int i = 0; i <= UNIFORMS; i++) {
        vkDestroyBuffer(device, mapped[i].buffer, NULL);
        vkFreeMemory(device, mapped[i].memory, NULL);
    }
    assert_int_equal(complaints, 0);
}
